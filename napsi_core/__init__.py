"""The score, the vision models, the reports and the records. Knows nothing of Telegram, RQ or torch."""
