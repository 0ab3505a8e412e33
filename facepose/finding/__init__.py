"""Where the faces are: the finder proposes places, and the locator judges and follows them."""
