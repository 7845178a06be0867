package diff

import "strings"

// prepare works around what etree lacks. It returns the line of each start tag,
// and a text with the same content on the same lines, in which attribute values
// are normalised and instructions are empty, so that a declared version or
// encoding has no effect. What is ill-formed is left for etree to refuse.
func prepare(text string) (prepared string, lines []int) {
	text = strings.TrimPrefix(text, "\uFEFF")
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	var out strings.Builder
	out.Grow(len(text))
	for line := 1; text != ""; {
		var piece string
		switch {
		case text[0] != '<':
			piece = text
			if i := strings.IndexByte(text, '<'); i >= 0 {
				piece = text[:i]
			}
			out.WriteString(piece)
		case strings.HasPrefix(text, "<!--"):
			piece = through(text, len("<!--"), "-->")
			out.WriteString(piece)
		case strings.HasPrefix(text, "<![CDATA["):
			piece = through(text, len("<![CDATA["), "]]>")
			out.WriteString(piece)
		case strings.HasPrefix(text, "<?"):
			piece = through(text, len("<?"), "?>")
			out.WriteString("<?_" + onlyLineEnds(piece))
			if strings.HasSuffix(piece, "?>") {
				out.WriteString("?>")
			}
		default:
			if !strings.HasPrefix(text, "</") && !strings.HasPrefix(text, "<!") {
				lines = append(lines, line)
			}
			piece = copyTag(&out, text)
		}
		line += strings.Count(piece, "\n")
		text = text[len(piece):]
	}
	return out.String(), lines
}

// copyTag writes the tag that text begins with and returns it as it was. A
// DOCTYPE ends at its '[', after which its declarations are treated as tags.
func copyTag(out *strings.Builder, text string) string {
	for i := 0; i < len(text); {
		c := text[i]
		if c != '"' && c != '\'' {
			out.WriteByte(c)
			if i++; c == '>' || c == '[' {
				return text[:i]
			}
			continue
		}
		quoted := through(text[i:], 1, text[i:i+1])
		out.WriteString(strings.ReplaceAll(strings.ReplaceAll(quoted, "\n", " "), "\t", " "))
		out.WriteString(onlyLineEnds(quoted))
		i += len(quoted)
	}
	return text
}

// through returns text through the first closer from index i on, or all of it.
func through(text string, i int, closer string) string {
	_, rest, _ := strings.Cut(text[i:], closer)
	return text[:len(text)-len(rest)]
}

func onlyLineEnds(text string) string { return strings.Repeat("\n", strings.Count(text, "\n")) }
