package oldnew

// Unconfined returns options that do without the kernel's filter, as on a system that has none.
func Unconfined(opts Options) Options {
	opts.unconfined = true
	return opts
}
