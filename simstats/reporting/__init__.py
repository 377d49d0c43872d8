"""From logs to findings, figures, tables and pages."""
