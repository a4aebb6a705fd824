package llm

import (
	"cmp"
	"encoding/base64"
	"errors"
	"net/url"
	"slices"
	"strings"

	"awr/internal/base/text"
)

const (
	redacted = "[redacted]"
	maxQuote = 300
	// A shorter key is a placeholder, and hiding it would only garble the message.
	minSecret = 4
	// A path segment as long as this is taken for a gateway's token.
	minPathSecret = 16
)

// maskedKey matches a key as OpenAI echoes it, with both ends showing.
var maskedKey = text.Pattern(`[\w-]+\*{3,}[\w-]+`)

// quote makes a server's words one short line without secrets.
func (c *Client) quote(said string) string { return text.Clip(c.redact(text.Line(said)), maxQuote) }

func (c *Client) redactReason(err error) error {
	if bad, ok := errors.AsType[*BadReply](err); ok {
		bad.Reason = c.redact(bad.Reason)
	}
	return err
}

func (c *Client) redact(s string) string {
	for _, secret := range c.secrets() {
		for _, form := range []string{secret, url.QueryEscape(secret), url.PathEscape(secret), strings.ReplaceAll(secret, "/", `\/`)} {
			s = strings.ReplaceAll(s, form, redacted)
		}
	}
	return maskedKey().ReplaceAllString(s, redacted)
}

// secrets lists the key and whatever in the base URL may be one, the longest first.
func (c *Client) secrets() []string {
	secrets := []string{c.key, c.base.RawQuery}
	if user := c.base.User; user != nil {
		password, _ := user.Password()
		secrets = append(secrets, user.Username(), password, base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	for _, values := range c.base.Query() {
		secrets = append(secrets, values...)
	}
	for segment := range strings.SplitSeq(c.base.Path, "/") {
		if len(segment) >= minPathSecret {
			secrets = append(secrets, segment)
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return slices.DeleteFunc(secrets, func(secret string) bool { return len(secret) < minSecret })
}
