"""The web server and page that make phones private screens."""
