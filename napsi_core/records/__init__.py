"""The database: people, visits, shares and the work in hand, encrypted where it is personal."""
