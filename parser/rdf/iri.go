package rdf

import "strings"

// MaxNamespace is how long, in bytes, a namespace or a base may be. Every name
// that uses one repeats it, so a small file could otherwise fill any memory.
const MaxNamespace = 4096

// Resolve returns the IRI that a reference stands for in a document with this
// base, by RFC 3986. Unlike net/url it changes no character, since IRIs are
// compared as text. An absolute IRI, and any reference where there is no base, stays as it is.
func Resolve(base, reference string) string {
	if base == "" || IsAbsolute(reference) {
		return reference
	}
	base, _, _ = strings.Cut(base, "#")
	if reference == "" || reference[0] == '#' {
		return base + reference
	}
	base, _, _ = strings.Cut(base, "?")
	scheme := base[:schemeLength(base)]
	authority, basePath := splitAuthority(base[len(scheme):])

	end := strings.IndexAny(reference+"#", "?#")
	path, rest := reference[:end], reference[end:]
	switch {
	case path == "":
		return base + rest
	case strings.HasPrefix(path, "//"):
		authority, path = splitAuthority(path)
	case path[0] == '/':
	case authority != "" && basePath == "":
		path = "/" + path
	default:
		path = basePath[:strings.LastIndexByte(basePath, '/')+1] + path
	}
	return scheme + authority + removeDots(path) + rest
}

// IsAbsolute reports whether an IRI starts with a scheme.
func IsAbsolute[Text string | []byte](iri Text) bool { return schemeLength(iri) > 0 }

// schemeLength returns the length of the scheme with its colon, or 0 for a relative reference.
func schemeLength[Text string | []byte](iri Text) int {
	for i := range len(iri) {
		switch c := iri[i]; {
		case 'a' <= c|0x20 && c|0x20 <= 'z':
		case i > 0 && c == ':':
			return i + 1
		case i > 0 && ('0' <= c && c <= '9' || c == '+' || c == '-' || c == '.'):
		default:
			return 0
		}
	}
	return 0
}

func splitAuthority(s string) (authority, path string) {
	if !strings.HasPrefix(s, "//") {
		return "", s
	}
	end := 2 + strings.IndexByte(s[2:]+"/", '/')
	return s[:end], s[end:]
}

func removeDots(path string) string {
	segments := strings.Split(path, "/")
	kept := segments[:0]
	for i, segment := range segments {
		if segment != "." && segment != ".." {
			kept = append(kept, segment)
			continue
		}
		if atRoot := len(kept) == 0 || len(kept) == 1 && kept[0] == ""; segment == ".." && !atRoot {
			kept = kept[:len(kept)-1]
		}
		if i == len(segments)-1 {
			kept = append(kept, "")
		}
	}
	return strings.Join(kept, "/")
}
