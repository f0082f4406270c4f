"""Who is in the study at each lead time, and which period of their history counts."""
