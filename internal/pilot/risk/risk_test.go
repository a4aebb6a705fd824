package risk

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"testing"

	"awr/browser"
	"awr/internal/base/live"
)

// table yields the lines of a file of cases, each with whether it is under "[asks]".
func table(t *testing.T, name string) (lines []string, asks []bool) {
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	section := ""
	for line := range strings.Lines(string(content)) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line == "[asks]" || line == "[silent]":
			section = line
		default:
			lines, asks = append(lines, line), append(asks, section == "[asks]")
		}
	}
	if len(lines) == 0 {
		t.Fatalf("%s has no cases", name)
	}
	return lines, asks
}

func TestLabels(t *testing.T) {
	lines, asks := table(t, "labels.txt")
	for i, line := range lines {
		for label := range strings.SplitSeq(line, " | ") {
			if got := Judge(live.Preview{Role: "button", Name: label}).Stake; (got != None) != asks[i] {
				t.Errorf("%s: got %q", label, got)
			}
		}
	}
}

func TestRequests(t *testing.T) {
	lines, asks := table(t, "requests.txt")
	for i, line := range lines {
		parts := strings.SplitN(line+" ", " ", 3)
		held := live.Held{Method: parts[0], URL: "https://shop.example" + parts[1], Body: strings.TrimSpace(parts[2])}
		if got := Request(held, Verdict{}); (got != None) != asks[i] {
			t.Errorf("%s: got %q", line, got)
		}
	}
}

func TestControlsInPages(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs a browser")
	}
	t.Setenv("AWR_HOME", t.TempDir())
	lines, asks := table(t, "controls.txt")
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		number, _ := strconv.Atoi(r.URL.Path[1:])
		fmt.Fprint(w, "<!doctype html><meta charset=utf-8>", lines[number])
	}))
	defer site.Close()
	b := browser.New(browser.Options{Headless: true})
	defer b.Stop()
	tab, err := b.NewTab(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for i, line := range lines {
		if _, err := tab.Do(t.Context(), browser.Action{Kind: "navigate", URL: fmt.Sprint(site.URL, "/", i)}); err != nil {
			t.Fatal(err)
		}
		action := browser.Action{Kind: "click", Selector: "[click]"}
		if strings.Contains(line, " enter>") {
			action = browser.Action{Kind: "type", Selector: "[enter]", Submit: true}
		} else if strings.Contains(line, " choose>") {
			action = browser.Action{Kind: "select", Selector: "[choose]", Values: []string{"any"}}
		}
		preview, err := tab.Internals().Preview(t.Context(), action)
		if err != nil {
			t.Fatal(line, err)
		}
		if got := Judge(*preview).Stake; (got != None) != asks[i] {
			t.Errorf("%s: got %q for\n%+v", line, got, *preview)
		}
	}
}

func TestSecretsAreMasked(t *testing.T) {
	for got, want := range map[string]string{
		MaskCards("4242 4242 4242 4242 12 29, order 4000000000000001"):                          "•••• 4242 12 29, order 4000000000000001",
		URL("https://kim:pw@shop.example/pay?id=7&access_token=abc"):                            "https://shop.example/pay?id=7&access_token=••••••",
		JSON([]byte(`{"to": [{"apiKey": "k", "card": 4111111111111111}]}`)):                     `{"to":[{"apiKey":"••••••","card":•••• 1111}]}`,
		Body("amount=5&cvc=123&x=abc", []live.FormValue{{Name: "x", Value: "*", Secret: true}}): `amount = "5", cvc = "••••••", x = "••••••"`,
		Values([]live.FormValue{
			{Type: "hidden", Name: "csrfmiddlewaretoken", Value: "abc"}, {Type: "hidden", Name: "to", Value: "Lee"}, {Label: "Note"},
			{Label: "카드 번호", Value: "4000-0000-0000-0001"},
		}): `카드 번호 = "•••• 0001", to = "Lee"`,
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
