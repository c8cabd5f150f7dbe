"""A `Table` for each kind of input. `killick._io.formats` says which file gets which."""
