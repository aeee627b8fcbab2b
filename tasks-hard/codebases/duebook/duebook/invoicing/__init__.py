"""Invoices: how they are put together, issued and credited."""
