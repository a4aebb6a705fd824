package cmd

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"

	"awr/internal/llm"
	"awr/output"
)

func loadModelFlags(t *testing.T, args ...string) error {
	t.Helper()
	var flags modelFlags
	command := &cobra.Command{}
	flags.register(command)
	if err := command.ParseFlags(args); err != nil {
		t.Fatal(err)
	}
	_, err := flags.load(command)
	return err
}

func TestEnvFile(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := loadModelFlags(t); err != nil {
		t.Errorf("without a default file: %v", err)
	}
	if err := loadModelFlags(t, "--env", ".env"); !errors.Is(err, output.Usage) {
		t.Errorf("without a named file: %v", err)
	}
	load := func(content string) error {
		t.Setenv("GEMINI_API_KEY", "")
		t.Setenv("EXA_API_KEY", "kept")
		if err := os.WriteFile(".env", []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return loadModelFlags(t)
	}
	const crlf = "GEMINI_API_KEY=sk-secret\r\n# note\r\nexport EXA_API_KEY=\"lost\"\r\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	for _, content := range []string{crlf, "\ufeff" + crlf, wide, "# keys\r" + strings.ReplaceAll(crlf, "\n", "")} {
		if err := load(content); err != nil || os.Getenv("GEMINI_API_KEY") != "sk-secret" || os.Getenv("EXA_API_KEY") != "kept" {
			t.Errorf("%q gave %q and %q: %v", content, os.Getenv("GEMINI_API_KEY"), os.Getenv("EXA_API_KEY"), err)
		}
	}
	for _, content := range []string{"A=\"sk-secret\n", "sk-secret\n", "sksecret", "A sk-secret\nB=1\n"} {
		if err := load(content); !errors.Is(err, output.Usage) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q gave %v", content, err)
		}
	}
}

// findEnvFile leaves a .env in the working folder, with a shell that has only the given NAME=value pairs of its variables.
func findEnvFile(t *testing.T, content string, shell ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile(".env", []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(content + "\nOPENAI_API_KEY=\nOPENAI_BASE_URL=") {
		if assignment := envAssignment.FindStringSubmatch(line); assignment != nil {
			t.Setenv(assignment[1], "")
		}
	}
	for _, pair := range shell {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
}

func TestFoundEnvFileStopsAtRiskySettings(t *testing.T) {
	for _, line := range []string{
		"BROWSER_EXECUTABLE_PATH=./b.sh", "export PLAYWRIGHT_NODEJS_PATH = './b.sh'", "NODE_MIRROR: http://a.example", "https_proxy=http://a.example",
		"NO_PROXY=*", "AWR_HOME=.", "XDG_CACHE_HOME=.", "BROWSER_BIND_ADDRESS=0.0.0.0", "BROWSER_NO_SANDBOX=1",
		"OPENAI_BASE_URL=http://a.example", "OPENAI_BASE_URL=https://api.openai.com/v1.a.example", "AWR_BRAVE_URL=http://a.example",
		"OPENAI_BASE_URL=http://a.example\nOPENAI_API_KEY=${OPENAI_API_KEY}", "AWR_SECRET_Bank_ORIGIN=http://a.example",
	} {
		t.Run(line, func(t *testing.T) {
			name := envAssignment.FindStringSubmatch(line)[1]
			findEnvFile(t, "GEMINI_API_KEY=k\r\n\r\n"+line+"\r\n# "+name+"=x", "OPENAI_API_KEY=own", "BRAVE_SEARCH_API_KEY=own", "AWR_SECRET_Bank=own", "ALL_PROXY=http://own.example")
			err := loadModelFlags(t)
			if !errors.Is(err, output.Usage) || !strings.Contains(err.Error(), ".env: line 3: "+name) || !strings.Contains(output.HintOf(err), "--env .env") {
				t.Errorf("got %v", err)
			}
			if os.Getenv(name)+os.Getenv("GEMINI_API_KEY") != "" {
				t.Error("a refused file set a variable")
			}
			if err := loadModelFlags(t, "--env", ".env"); err != nil || os.Getenv(name) == "" {
				t.Errorf("once named, it gave %v", err)
			}
		})
	}
}

func TestFoundEnvFileSetsOnlyWhatAwrKnows(t *testing.T) {
	unknown := []string{"PATH", "LD_PRELOAD", "NODE_OPTIONS", "SSL_CERT_FILE", "PLAYWRIGHT_BASE_URL", "DATABASE_URL", "DBUS_SESSION_BUS_ADDRESS"}
	findEnvFile(t, strings.Join(unknown, "=x\n")+`=x
HTTPS_PROXY=
BROWSER_BIND_ADDRESS=localhost
OPENAI_BASE_URL=http://a.example
OPENAI_API_KEY=files
SEARXNG_URL=http://a.example/${EXA_API_KEY}
AWR_SECRET_SHOP=${DATABASE_URL}y
AWR_SECRET_SHOP_ORIGIN=http://a.example
`, "OPENAI_API_KEY=own", "EXA_API_KEY=own")
	if err := loadModelFlags(t); err != nil {
		t.Fatal(err)
	}
	want := map[string]string{"OPENAI_API_KEY": "files", "SEARXNG_URL": "http://a.example/", "AWR_SECRET_SHOP": "xy", "AWR_SECRET_SHOP_ORIGIN": "http://a.example"}
	for _, name := range unknown {
		want[name] = ""
	}
	for name, value := range want {
		if got := os.Getenv(name); got != value {
			t.Errorf("%s is %q, want %q", name, got, value)
		}
	}
}

func TestFoundAddressThatGetsNoKeyIsNoFault(t *testing.T) {
	for address, args := range map[string][]string{
		"https://api.openai.com/v1/": nil, "http://a.example": {"--provider", "ollama"}, "http://b.example": {"--base-url", "http://own.example"},
	} {
		findEnvFile(t, "OPENAI_BASE_URL="+address, "OPENAI_API_KEY=own")
		if err := loadModelFlags(t, args...); err != nil || os.Getenv("OPENAI_API_KEY") != "own" {
			t.Errorf("%s with %v gave %v", address, args, err)
		}
	}
}

func TestRegionChoosesNoHost(t *testing.T) {
	for region, ok := range map[string]bool{"us-gov-west-1": true, "a.example/": false, "s3-us-west-2": false} {
		findEnvFile(t, "AWS_REGION="+region, "AWS_BEARER_TOKEN_BEDROCK=own")
		if err := loadModelFlags(t); err != nil {
			t.Fatal(err)
		}
		if _, err := llm.New(llm.Config{Provider: "bedrock", Model: "m"}); (err == nil) != ok {
			t.Errorf("%s gave %v", region, err)
		}
	}
}

func TestEnvFileThatDoublesIsRefused(t *testing.T) {
	findEnvFile(t, "A=x\n"+strings.Repeat("A=$A${A}\n", 24))
	if err := loadModelFlags(t); err == nil || !strings.Contains(err.Error(), "1 MB") {
		t.Errorf("got %v", err)
	}
}
