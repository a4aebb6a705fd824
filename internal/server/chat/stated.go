package chat

import (
	"strings"
	"unicode/utf8"

	"awr/internal/base/secret"
	"awr/internal/base/text"
)

// shortestStated keeps a count, as in "pin 3 posts", from being taken for a secret.
const shortestStated = 4

// letters are of the scripts that part their words with spaces.
const letters = `\p{Latin}\p{Cyrillic}\p{Greek}`

var (
	// statement matches a word for a secret, what joins it to a value, and that value: in quotes or bare.
	statement = text.Pattern(`(?i)(?:pass(?:word|phrase|code|wd)|\bpwd?|\bpin|\btoken|api[ _-]?key|비밀번호[는은]?|비번[는은]?|パスワードは?|密码是?)` +
		`((?: (?:for|at|on) \S+ is| is)?[*"']*[ \t]*[:=：]\**\s*|(?: (?:for|at|on) \S+ is| is)?\**[ \t]+|\b)\**` +
		`(?:"([^"\n]+)"|'([^'\n]+)'|` + "`([^`\n]+)`" + `|([!#-&(-_a-~` + letters + `]*[!#-&+\-/-9=-_a-z~` + letters + `]))`)
	// inAddress matches the password before an address's host.
	inAddress = text.Pattern(`(://[^\s/:@]*:)([^\s/]+)@`)
)

// stated is where a text has a value that it calls a secret. One that isPlain may be just the next word.
type stated struct {
	start, end int
	isPlain    bool
}

func statedIn(written string) (found []stated) {
	for from := 0; ; {
		at := statement().FindStringSubmatchIndex(written[from:])
		if at == nil {
			return found
		}
		start, end := from+max(at[4], at[6], at[8], at[10]), from+max(at[5], at[7], at[9], at[11])
		value, joint := written[start:end], written[from+at[2]:from+at[3]]
		isPlain, isQuoted := !strings.ContainsAny(value, "0123456789!#$%&*+@^_"), at[10] < 0
		isIntroduced := isQuoted || strings.ContainsAny(joint, ":=：") && !strings.Contains(joint, "\n")
		isApart := joint != "" || written[from+at[2]-1] >= utf8.RuneSelf
		if isApart && utf8.RuneCountInString(value) >= shortestStated && !strings.Contains(value, "://") && (isIntroduced || !isPlain) {
			found, from = append(found, stated{start, end, isPlain}), end
		} else {
			from += at[3] // The value may itself be a word for a secret.
		}
	}
}

// learnStated has a mask hide a message's secrets wherever a step or an answer repeats them.
func learnStated(mask *secret.Mask, message string) {
	for _, value := range statedIn(message) {
		// A last "!" may be the sentence's.
		if written := strings.TrimRight(message[value.start:value.end], "!"); !value.isPlain && len(written) >= shortestStated {
			mask.AddSecret(written)
		}
	}
}

func withoutStated(written string) string {
	var out strings.Builder
	end := 0
	for _, value := range statedIn(written) {
		out.WriteString(written[end:value.start] + secret.Hidden)
		end = value.end
	}
	return inAddress().ReplaceAllString(out.String()+written[end:], "${1}"+secret.Hidden+"@")
}
