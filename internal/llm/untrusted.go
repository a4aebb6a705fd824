package llm

import "awr/internal/base/text"

var dataTag = text.Pattern(`(?i)<(\s*/?\s*untrusted)`)

// Untrusted marks text in a prompt as data, with tags that the text cannot close.
func Untrusted(data string) string {
	return "<untrusted>\n" + dataTag().ReplaceAllString(data, "&lt;$1") + "\n</untrusted>"
}
