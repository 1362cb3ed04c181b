package mask

// One walk over data both learns its private values and copies it without them. These four make the
// copy, or none for a masker that only learns: for a large order it would double the memory.

func (m *Masker) newList(like []any) []any {
	if m.onlyLearns {
		return like
	}
	return make([]any, len(like))
}

func (m *Masker) newObject(like map[string]any) map[string]any {
	if m.onlyLearns {
		return like
	}
	return make(map[string]any, len(like))
}

func (m *Masker) setItem(list []any, index int, value any) {
	if !m.onlyLearns {
		list[index] = value
	}
}

func (m *Masker) setMember(object map[string]any, name string, value any) {
	if !m.onlyLearns {
		object[name] = value
	}
}
