package formatter

import (
	"regexp"
	"unicode/utf8"
)

// identifierStep is Cloud Cruiser's InputIdentifier: it captures, cuts, pads, then adds a prefix and a suffix.
func identifierStep() Step {
	var (
		pattern     = StringParam{Name: "pattern"}
		start       = IntParam{Name: "start", Max: maxWidth}
		end         = IntParam{Name: "end", Max: maxWidth}
		length      = IntParam{Name: "len", Max: maxWidth}
		padding     = StringParam{Name: "padding", Default: "trailing", OneOf: []string{"trailing", "leading", "none"}}
		paddingChar = StringParam{Name: "padding_char", Default: " "}
		prefix      = StringParam{Name: "prefix"}
		suffix      = StringParam{Name: "suffix"}
	)
	return Step{
		Name:       "identifier",
		Params:     []Param{pattern, start, end, length, padding, paddingChar, prefix, suffix},
		DeriveOnly: true,
		Text: func(args Args) (Cutter, error) {
			from, size := args.Int(start), args.Int(length) // size is 0 if unset
			if args.Int(end) != 0 {
				if size = args.Int(end) - from; size <= 0 {
					return nil, args.Refuse(end, "must be above start")
				}
			}
			if utf8.RuneCountInString(args.String(paddingChar)) != 1 {
				return nil, args.Refuse(paddingChar, "must be one character")
			}
			whole, err := compileWhole(args.String(pattern))
			if err != nil {
				return nil, args.Refuse(pattern, "must be a Go regular expression: "+err.Error())
			}
			side, char, before, after := args.String(padding), args.String(paddingChar), args.String(prefix), args.String(suffix)
			return cutFunc(func(text string) Value {
				text, ok := capture(whole, text)
				if !ok {
					return Value{}
				}
				if _, text = splitChars(text, from); size > 0 {
					text = fit(text, size, side, char)
				}
				return Of(before + text + after)
			}), nil
		},
	}
}

// compileWhole compiles a pattern that must match a whole text. The empty one gives nil.
func compileWhole(pattern string) (*regexp.Regexp, error) {
	// Compile it alone first, because the group around it would make a pattern such as "a)(b" valid.
	if _, err := regexp.Compile(pattern); err != nil || pattern == "" {
		return nil, err
	}
	return regexp.Compile(`\A(?:` + pattern + `)\z`)
}

// capture returns the first group of a pattern, which may be nil. A group that took no part in the match is no match.
func capture(pattern *regexp.Regexp, text string) (_ string, ok bool) {
	if pattern == nil || pattern.NumSubexp() == 0 {
		return text, pattern == nil || pattern.MatchString(text)
	}
	match := pattern.FindStringSubmatchIndex(text)
	if match == nil || match[2] < 0 {
		return "", false
	}
	return text[match[2]:match[3]], true
}

// fit cuts or pads a text to a number of characters.
func fit(text string, size int, side, char string) string {
	text, _ = splitChars(text, size)
	switch padding := repeat(char, size-utf8.RuneCountInString(text)); side {
	case "leading":
		return padding + text
	case "trailing":
		return text + padding
	}
	return text
}
