"""Tax rates, and the tax on an invoice."""
