package rdf

// IsNameStart reports whether r may begin an XML name that has no colon.
// Turtle builds its prefixes, local names and labels from the same characters.
func IsNameStart(r rune) bool {
	if r < 0x80 {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || r == '_'
	}
	return 0xC0 <= r && r <= 0x2FF && r != 0xD7 && r != 0xF7 ||
		0x370 <= r && r <= 0x1FFF && r != 0x37E ||
		r == 0x200C || r == 0x200D ||
		0x2070 <= r && r <= 0x218F ||
		0x2C00 <= r && r <= 0x2FEF ||
		0x3001 <= r && r <= 0xD7FF ||
		0xF900 <= r && r <= 0xFDCF ||
		0xFDF0 <= r && r <= 0xFFFD ||
		0x10000 <= r && r <= 0xEFFFF
}

// IsNamePart reports whether r may continue a name. A full stop may too, but
// Turtle does not let it end one, so it is left to the caller.
func IsNamePart(r rune) bool {
	return IsNameStart(r) || '0' <= r && r <= '9' || r == '-' ||
		r == 0xB7 || 0x300 <= r && r <= 0x36F || r == 0x203F || r == 0x2040
}

// NotInIRI are the printable characters that Turtle keeps out of IRIs, beside the space.
const NotInIRI = "<>\"{}|^`\\"
