"""The file to which agents append lessons, in our form or in their own."""
