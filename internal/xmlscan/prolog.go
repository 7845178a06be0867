package xmlscan

import "regexp"

const byteOrderMark = "\uFEFF"

// declaration is matched only against legal characters, among which \s is
// exactly XML's white space.
var declaration = regexp.MustCompile(`^<\?xml` +
	`(\s+version\s*=\s*("1\.\d+"|'1\.\d+'))?` +
	`(\s+encoding\s*=\s*("[\w.-]+"|'[\w.-]+'))?` +
	`(\s+standalone\s*=\s*("(yes|no)"|'(yes|no)'))?` +
	`\s*\?>$`)

const misplacedDeclaration = "an XML declaration may appear only at the start; if files were joined, split them again"

// doctype accepts what follows "<!DOCTYPE".
func (l *lexer) doctype() {
	l.blanks()
	l.name()
	if l.skip(blank); l.peek() != '[' && l.peek() != '>' {
		if l.keyword("SYSTEM", "PUBLIC") == "PUBLIC" {
			l.literal()
		}
		l.literal()
	}
	if l.skip(blank); l.accept('[') {
		l.subset()
	}
	l.skip(blank)
	l.expect('>')
}

// literal accepts white space and then quoted text.
func (l *lexer) literal() {
	l.blanks()
	l.through(l.keyword(`"`, `'`))
}

// subset accepts an internal subset and its closing bracket.
func (l *lexer) subset() {
	for l.fault == nil {
		l.skip(blank)
		start := l.at
		switch l.keyword("]", "%", "<!--", "<?", "<!ELEMENT", "<!ATTLIST", "<!ENTITY", "<!NOTATION") {
		case "]":
			return
		case "%":
			l.fail(start, "the DOCTYPE refers to a parameter entity, and none is expanded; remove the reference")
		case "<!--":
			l.comment()
		case "<?":
			if l.instruction() {
				l.fail(start, misplacedDeclaration)
			}
		default:
			l.markupDeclaration()
		}
	}
}

// markupDeclaration accepts what follows a keyword such as "<!ENTITY". As
// nothing acts on declarations, only their characters and quotes are checked.
func (l *lexer) markupDeclaration() {
	for l.blanks(); l.fault == nil && !l.accept('>'); {
		switch l.peek() {
		case '<':
			l.expected("'>'")
		case '"', '\'':
			l.through(l.keyword(`"`, `'`))
		default:
			l.char()
		}
	}
}
