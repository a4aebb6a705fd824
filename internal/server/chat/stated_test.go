package chat

import (
	"os"
	"strings"
	"testing"

	"awr/internal/base/secret"
	"awr/internal/llm/llmtest"
	"awr/internal/service"
)

func TestAValueThatIsCalledASecretIsMasked(t *testing.T) {
	for written, want := range map[string]string{
		"password: swordfish":               "password: #",
		"password: größe12, pw: пароль7":    "password: #, pw: #",
		"**Password:** abc123":              "**Password:** #",
		"My password is abc1.def.":          "My password is #.",
		"password:\nabc123, pw  hunter22!":  "password:\n#, pw  #",
		`passphrase "tide and table"`:       `passphrase "#"`,
		`{"password": "swordfish"}`:         `{"password": "#"}`,
		"my password for shop is hunter22":  "my password for shop is #",
		"the PIN token 7731":                "the PIN token #",
		"비밀번호는 abc123입니다 パスワードはabc123です":    "비밀번호는 #입니다 パスワードは#です",
		"https://ada:hunter22@a.example/":   "https://ada:#@a.example/",
		"Pin 3 posts, tokens 5000, pinned2": "",
		"The password is **required**":      "",
		`textbox "Password" [I12] and "Go"`: "",
		"Reset my password http://a.test:1": "",
	} {
		if want == "" {
			want = written
		}
		if got := strings.ReplaceAll(withoutStated(written), secret.Hidden, "#"); got != want {
			t.Errorf("%q became %q, want %q", written, got, want)
		}
	}
}

func TestASecretIsNotKeptWhereItIsRepeated(t *testing.T) {
	steps := []fields{{"ref": "I1", "text": "482913"}, {"ref": "I2", "text": "tidetable"}}
	o := newOffice(t, service.Config{}, func(call llmtest.Call) llmtest.Response {
		if call.Stream {
			return llmtest.Say("I used 482913 and tidetable.")
		} else if len(steps) == 0 {
			return llmtest.Decide("done", fields{"answer": "I used 482913 and tidetable."})
		}
		defer func() { steps = steps[1:] }()
		return llmtest.Decide("type", steps[0])
	})
	o.openTill(`<input aria-label=Code><input aria-label=Word type=password>`)
	for _, message := range []string{"Enter with PIN 482913 and tidetable", "Was it tidetable?"} {
		for event := range o.chat(message, fields{"conversation": "repeated"}) {
			t.Log(event)
		}
		if kept := string(must(os.ReadFile(must(conversationPath("repeated"))))); strings.Contains(kept, "482913") || strings.Contains(kept, "tidetable") {
			t.Errorf("after %q: %s", message, kept)
		}
	}
}
