"""A finished report as files: pages, pictures and CSV, and the folder that holds them."""
