"""The atlas's figures and hashes, which ship with the package, and a dataset's place among them."""
