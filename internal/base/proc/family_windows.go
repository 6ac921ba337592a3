package proc

func processes() map[int]bool { return nil }

func (*Family) members() []member { return nil }

func (member) kill() {}
