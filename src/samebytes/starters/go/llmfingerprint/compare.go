package llmfingerprint

import "slices"

// A Kind is the way in which two chains part.
type Kind string

// The kinds of Difference.
const (
	Changed Kind = "changed"
	Removed Kind = "removed"
	Added   Kind = "added"
	Moved   Kind = "moved"
)

// A Difference says where two chains part, and how.
type Difference struct {
	Index    int    `json:"index"`
	Category string `json:"category"`
	Kind     Kind   `json:"kind"`
}

// Invalidation compares two chains by name. If found is true, name (which may be empty) is that
// of a part that differs. A nil previous means no previous chain, which an empty one does not.
func Invalidation(current, previous []Link) (name string, found bool) {
	if previous == nil {
		return "", false // INV-1
	}
	current, previous = withoutPrefix(current), withoutPrefix(previous)
	for _, link := range current {
		if !slices.Contains(previous, link) {
			return link.Name, true // INV-2
		}
	}
	return firstMissing(previous, current) // INV-3, INV-4
}

// Divergence compares two chains by position. It returns nil if they hold the same digests, or
// if previous is nil.
func Divergence(current, previous []Link) *Difference {
	if previous == nil {
		return nil // DIV-1
	}
	current, previous = withoutPrefix(current), withoutPrefix(previous)
	i := 0 // DIV-2
	for i < min(len(current), len(previous)) && current[i].Digest == previous[i].Digest {
		i++
	}
	inCurrent, inPrevious := i < len(current), i < len(previous)
	switch {
	case !inCurrent && !inPrevious: // DIV-1
		return nil
	case inCurrent && inPrevious && current[i].Name == previous[i].Name: // DIV-3
		return &Difference{i, current[i].Name, Changed}
	case inPrevious && lacks(current, previous[i].Name): // DIV-4
		return &Difference{i, previous[i].Name, Removed}
	case inCurrent && lacks(previous, current[i].Name): // DIV-5
		return &Difference{i, current[i].Name, Added}
	case !inCurrent: // DIV-6
		name, _ := firstMissing(previous, current)
		return &Difference{i, name, Removed}
	case !inPrevious: // DIV-7
		name, _ := firstMissing(current, previous)
		return &Difference{i, name, Added}
	default: // DIV-8
		return &Difference{i, current[i].Name, Moved}
	}
}

func withoutPrefix(chain []Link) []Link {
	return slices.DeleteFunc(slices.Clone(chain), func(l Link) bool { return l.Name == prefixName })
}

func lacks(chain []Link, name string) bool {
	return !slices.ContainsFunc(chain, func(l Link) bool { return l.Name == name })
}

// firstMissing returns the first name in chain that other lacks.
func firstMissing(chain, other []Link) (name string, found bool) {
	for _, link := range chain {
		if lacks(other, link.Name) {
			return link.Name, true
		}
	}
	return "", false
}
