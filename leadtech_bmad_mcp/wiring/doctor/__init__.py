"""`leadtech doctor`: proves the wiring, and says how to mend it. It changes nothing."""
