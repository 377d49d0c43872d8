"""The words of a report: findings and tables, and the choice of figures that go with them."""
