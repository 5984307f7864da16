"""Scores as pictures and documents. Import the module you need: only the plots and the PDF load matplotlib."""
