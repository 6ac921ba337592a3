package oldnew

// Unconfined returns options that do without the kernel's filter, as on a system that has none.
func Unconfined(opts Options) Options {
	opts.guard = byWalk
	return opts
}

// WithoutSandbox returns options that have only the filter, as on a kernel without Landlock.
func WithoutSandbox(opts Options) Options {
	opts.guard = byFilter
	return opts
}
