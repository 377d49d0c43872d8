"""The rule lab: a changed edition's scorecard beside that of the edition as printed."""
