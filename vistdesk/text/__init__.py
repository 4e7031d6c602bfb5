"""Words, stems and meanings."""
