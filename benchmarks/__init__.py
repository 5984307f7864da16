"""Speed and fault measurements. They are run by hand, on an idle machine."""
