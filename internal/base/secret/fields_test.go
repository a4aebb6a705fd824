package secret

import (
	"strings"
	"testing"
)

func TestSecretNames(t *testing.T) {
	for name := range strings.FieldsSeq("password user[password1] newPass pwd api_key X-CSRF-Token csrfmiddlewaretoken accessToken client_secret sessionid PIN otp cvv") {
		if !IsName(name) {
			t.Errorf("%s is not taken for a secret", name)
		}
	}
	for name := range strings.FieldsSeq("author passenger shipping key code email design tokenizer sessionCount bypass") {
		if IsName(name) {
			t.Errorf("%s is taken for a secret", name)
		}
	}
}

func TestFieldsOfBodies(t *testing.T) {
	for body, want := range map[string]string{
		`user=ada&password=a%26b&pin=`:                              `user=ada&password=*&pin=`,
		`data=%7B%22pwd%22%3A%22x%22%7D&q=a+b`:                      `data=%7B%22pwd%22%3A%22*%22%7D&q=a+b`,
		`{"user": "ada", "Password" : "a\"b", "pin": 1234, "n": 5}`: `{"user": "ada", "Password" : "*", "pin": "*", "n": 5}`,
		`{"credentials":{"a":["x"],"ok":true},"b":"y"}`:             `{"credentials":{"a":["*"],"ok":true},"b":"y"}`,
		`{"inner":"{\"token\":\"x\"}"}` + "\n" + `{"pwd":"y"}`:      `{"inner":"{\"token\":\"*\"}"}` + "\n" + `{"pwd":"*"}`,
		`[{"name":"password","value":"x"}]`:                         `[{"name":"password","value":"*"}]`,
		`{"query":"mutation { in(password: \"x\") }"}`:              `{"query":"mutation { in(password: \"*\") }"}`,
		`{"token": "x", "cut`:                                       `{"token": "*", "cut`,
		`<a><Password>x</Password><b>y</b></a>`:                     `<a><Password>*</Password><b>y</b></a>`,
		`<input value="x" name=_csrf> <input name=q value=y>`:       `<input value="*" name=_csrf> <input name=q value=y>`,
		`<a href="/in?next=1&amp;token=x">In</a>`:                   `<a href="/in?next=1&amp;token=*">In</a>`,
		"--b\r\nContent-Disposition: form-data; name=\"pwd\"\r\n\r\nx\r\n--b\r\nContent-Disposition: form-data; name=\"q\"\r\n\r\ny\r\n--b--": "--b\r\nContent-Disposition: form-data; name=\"pwd\"\r\n\r\n*\r\n--b\r\nContent-Disposition: form-data; name=\"q\"\r\n\r\ny\r\n--b--",
	} {
		if got := strings.ReplaceAll(new(Fields).Body(body), Hidden, "*"); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestFieldsOfHeadersAndTheirEchoes(t *testing.T) {
	var fields Fields
	for _, header := range [][3]string{
		{"Cookie", "sid=long-cookie; theme=dark", "sid=*; theme=*"},
		{"Set-Cookie", "sid=x; Path=/; HttpOnly", "sid=*; Path=/; HttpOnly"},
		{"Authorization", "Bearer long-token", "Bearer *"},
		{"X-Api-Key", "x", "*"},
		{"Access-Control-Allow-Credentials", "true", "true"},
		{"Location", "https://ada:x@a.example/?q=1#access_token=x", "https://ada:*@a.example/?q=1#access_token=*"},
	} {
		if got := strings.ReplaceAll(fields.Header(header[0], header[1]), Hidden, "*"); got != header[2] {
			t.Errorf("%s: got %q, want %q", header[0], got, header[2])
		}
	}
	if got := fields.Echoes("long-cookie, long-token, dark"); got != Hidden+", "+Hidden+", dark" {
		t.Errorf("the echoes are %q", got)
	}
}
