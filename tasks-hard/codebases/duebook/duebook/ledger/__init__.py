"""Double-entry books. Debits are positive, and credits negative."""
