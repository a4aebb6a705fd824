package browsertest

import (
	"regexp"
	"testing"

	"awr/browser"
)

// User works a tab by IDs alone, which it takes from reads and replies.
type User struct {
	T   *testing.T
	Tab *browser.Tab
	// reply is the last one.
	reply string
}

// ID returns the ID that a pattern marks with @, in the last reply or else in a read.
func (u *User) ID(pattern string) string {
	u.T.Helper()
	finder := regexp.MustCompile(regexp.MustCompile("@").ReplaceAllLiteralString(pattern, `([LBIS]\d+)`))
	match := finder.FindStringSubmatch(u.reply)
	if match == nil {
		page := Read(u.T, u.Tab)
		if match = finder.FindStringSubmatch(page); match == nil {
			u.T.Fatalf("no %s in the reply:\n%s\nor in the page:\n%s", pattern, u.reply, page)
		}
	}
	return match[1]
}

// Sees checks a read as [Expect] does.
func (u *User) Sees(want ...string) {
	u.T.Helper()
	Expect(u.T, Read(u.T, u.Tab), want...)
}

// Do carries out an action, and checks its reply as [Expect] does.
func (u *User) Do(action browser.Action, want ...string) {
	u.T.Helper()
	u.reply = Act(u.T, u.Tab, action).Changes
	u.T.Logf("%s %s: %.400s", action.Kind, action.Ref, u.reply)
	Expect(u.T, u.reply, append(want, "!No change was seen", "!still loading")...)
}

// Click clicks the element whose ID a pattern marks.
func (u *User) Click(pattern string, want ...string) {
	u.T.Helper()
	u.Do(browser.Action{Kind: "click", Ref: u.ID(pattern)}, want...)
}

// Type gives it a value.
func (u *User) Type(pattern, text string, want ...string) {
	u.T.Helper()
	u.Do(browser.Action{Kind: "type", Ref: u.ID(pattern), Text: text}, want...)
}

// Select chooses one of its options.
func (u *User) Select(pattern, option string, want ...string) {
	u.T.Helper()
	u.Do(browser.Action{Kind: "select", Ref: u.ID(pattern), Values: []string{option}}, want...)
}

// Drag carries it onto another.
func (u *User) Drag(pattern, onto string, want ...string) {
	u.T.Helper()
	u.Do(browser.Action{Kind: "drag", StartRef: u.ID(pattern), EndRef: u.ID(onto)}, want...)
}
