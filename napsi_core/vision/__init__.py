"""From photo bytes to nails and their scores."""
