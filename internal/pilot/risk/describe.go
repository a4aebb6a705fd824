package risk

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"awr/internal/base/live"
	"awr/internal/base/schema"
	"awr/internal/base/secret"
	"awr/internal/base/text"
)

const (
	mostShown    = 40
	longestValue = 1500
)

var digitRuns = text.Pattern(`\b[2-6](?:[ -]?\d){12,18}\b`)

func isCardNumber(run string) bool {
	digits, sum := strings.NewReplacer(" ", "", "-", "").Replace(run), 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i]-'0') << (i % 2)
		sum += digit/10 + digit%10
	}
	return sum%10 == 0
}

func hasCardNumber(s string) bool { return MaskCards(s) != s }

func lastFour(number string) string { return "•••• " + number[max(len(number)-4, 0):] }

// MaskCards leaves only the last four digits of each card number in a text.
func MaskCards(s string) string {
	return digitRuns().ReplaceAllStringFunc(s, func(run string) string {
		// The digits that follow a number, such as its expiry, are part of the run.
		for end := len(run); end >= 13; end = strings.LastIndexAny(run[:end], " -") {
			if isCardNumber(run[:end]) {
				return lastFour(run[:end]) + run[end:]
			}
		}
		return run
	})
}

// Shown is a field's value as a person may see it.
func Shown(f live.FormValue) string {
	switch name := nameOf(f); {
	case f.Value == "":
		return ""
	case f.Secret || name.has("secret"):
		return secret.Hidden
	case name.has("card") && !name.has("account number") && digitRuns().MatchString(f.Value):
		return digitRuns().ReplaceAllStringFunc(f.Value, lastFour)
	}
	return text.Clip(MaskCards(text.Line(f.Value)), longestValue)
}

// Values lists what the fields hold, without those that are empty or only the site's bookkeeping.
func Values(fields []live.FormValue) string {
	var shown, hidden []string
	for _, f := range fields {
		value := Shown(f)
		entry := fmt.Sprintf("%s = %q", text.Clip(strings.TrimRight(cmp.Or(f.Label, f.Name, "(no name)"), ": *"), 60), value)
		switch {
		case value == "":
		case f.Type != "hidden":
			shown = append(shown, entry)
		case value != secret.Hidden && len(f.Value) <= 100 && !strings.HasPrefix(f.Name, "__"):
			hidden = append(hidden, entry)
		}
	}
	if shown = append(shown, hidden...); len(shown) > mostShown {
		shown = append(shown[:mostShown], fmt.Sprintf("and %d more", len(shown)-mostShown))
	}
	return strings.Join(shown, ", ")
}

// Body lists the values in a request's body. Those that are secret in its form stay so.
func Body(body string, form []live.FormValue) string {
	var fields []live.FormValue
	for _, p := range valuesIn(body) {
		isSecret := slices.ContainsFunc(form, func(f live.FormValue) bool { return f.Name == p.name && Shown(f) == secret.Hidden })
		fields = append(fields, live.FormValue{Name: text.Line(p.name), Value: p.value, Secret: isSecret})
	}
	return Values(fields)
}

// URL is an address without the secrets in it.
func URL(raw string) string {
	parsed, err := url.Parse(raw)
	if err != nil {
		return text.Clip(MaskCards(raw), 200)
	}
	parts := strings.Split(parsed.RawQuery, "&")
	for i, part := range parts {
		if name, _, _ := strings.Cut(part, "="); identifier(name).has("secret") || name == "key" {
			parts[i] = name + "=" + secret.Hidden
		}
	}
	parsed.User, parsed.RawQuery = nil, strings.Join(parts, "&")
	return text.Clip(MaskCards(parsed.String()), 200)
}

// JSON is the arguments of a call, whole but for the secrets in them.
func JSON(arguments []byte) string {
	decoded, err := schema.Parse(arguments)
	if err != nil {
		return ""
	}
	schema.Walk("", decoded, func(_ string, value any) {
		fields, _ := value.(map[string]any)
		for name := range fields {
			if identifier(name).has("secret") {
				fields[name] = secret.Hidden
			}
		}
	})
	return MaskCards(text.Line(schema.JSON(decoded)))
}
