"""The timed rounds that Catch Phrase and Host share."""
