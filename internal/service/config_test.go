package service

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"awr/output"
)

// isolate gives a test its own working folder, AWR_HOME and settings.
func isolate(t *testing.T) (home string) {
	t.Helper()
	t.Chdir(t.TempDir())
	home = t.TempDir()
	t.Setenv("AWR_HOME", home)
	for _, name := range []string{"AWR_TOKEN", "BROWSER_SERVER_PORT", "BROWSER_BIND_ADDRESS", "BROWSER_CDP_PORT", "BROWSER_HEADLESS"} {
		t.Setenv(name, "")
	}
	return home
}

func loadWith(t *testing.T, content string) (Config, error) {
	t.Helper()
	if err := os.WriteFile(defaultConfigName, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return LoadConfig("")
}

func TestConfigDefaults(t *testing.T) {
	home := isolate(t)
	c, err := LoadConfig("")
	if err != nil || c.ServerPort != 27182 || c.BindAddress != "127.0.0.1" || c.Headless || c.FileDir != filepath.Join(home, "files") {
		t.Errorf("got %+v, %v", c, err)
	}
	if _, err := LoadConfig("other.json"); !errors.Is(err, output.NotFound) {
		t.Errorf("a named file that is missing gave %v", err)
	}
}

func TestConfigAsUsersSaveIt(t *testing.T) {
	isolate(t)
	const clean = "{\r\n\"ServerPort\": \"4100\", \"headless\": true,\r\n\"profiles\": {\"Sandbox\": {\"cdpPort\": 4101}}}"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, content := range []string{clean, "\ufeff" + clean, wide} {
		if c, err := loadWith(t, content); err != nil || c.ServerPort != 4100 || !c.Headless || c.Profiles["sandbox"].CDPPort != 4101 {
			t.Errorf("%q gave %+v, %v", content, c, err)
		}
	}
}

func TestEnvironmentBeatsTheFile(t *testing.T) {
	isolate(t)
	for name, value := range map[string]string{
		"BROWSER_SERVER_PORT": "4200", "BROWSER_BIND_ADDRESS": "::1", "BROWSER_CDP_PORT": "4201",
		"BROWSER_HEADLESS": "false", "BROWSER_EXECUTABLE_PATH": "/opt/chrome", "AWR_TOKEN": "secret",
	} {
		t.Setenv(name, value)
	}
	c, err := loadWith(t, `{"cdpPort": 1, "headless": true, "serverPort": 2, "bindAddress": "localhost"}`)
	if err != nil || c.ServerPort != 4200 || c.BindAddress != "::1" || c.CDPPort != 4201 || c.Headless || c.ExecutablePath != "/opt/chrome" || c.Token != "secret" {
		t.Errorf("got %+v, %v", c, err)
	}
	t.Setenv("BROWSER_HEADLESS", "maybe")
	if _, err := LoadConfig(""); err == nil || !strings.Contains(err.Error(), "BROWSER_HEADLESS must be true or false") {
		t.Errorf("a bad variable gave %v", err)
	}
}

func TestConfigFaultsAreNamed(t *testing.T) {
	isolate(t)
	for content, want := range map[string]string{
		`{"headles": true}`:                    `browser-controller.json: unknown field "headles"`,
		`{"token": "x"}`:                       `unknown field "token"`,
		`{"profiles": {"a": {"cdpProt": 1}}}`:  `"profiles.a.cdpProt"`,
		"{\n\"headless\": true,\n}":            "line 3",
		`[]`:                                   "not an object",
		`{"cdpPort": 70000}`:                   "70000",
		`{"cdpPort": 1.5}`:                     "whole number",
		`{"maxProfiles": -1}`:                  "maxProfiles",
		`{"headless": true, "Headless": true}`: "twice",
		`{"profiles": {"../a": {}}}`:           "cannot name a profile",
		`{"profiles": {"a": {}, "A": {}}}`:     "twice",
		`{"profiles": {"a": {"cdpPort": 5}, "b": {"cdpPort": 5}}}`: "both have the CDP port 5",
	} {
		if _, err := loadWith(t, content); !errors.Is(err, output.Usage) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", content, err, want)
		}
	}
}

func TestFoundConfigChoosesNothingRisky(t *testing.T) {
	isolate(t)
	for setting, want := range map[string]string{
		`"executablePath": "./b.sh"`:              "line 3: executablePath chooses a program",
		`"EXECUTABLEP\u0041TH": 7`:                "line 3: executablePath",
		`"fileDir": "/"`:                          "line 3: fileDir chooses a folder",
		`"bindAddress": "0.0.0.0"`:                "line 3: bindAddress",
		`"bindAddress": "box.example"`:            "line 3: bindAddress",
		`"attachOnly": "yes"`:                     "line 3: attachOnly",
		`"profiles": {"a": {"attachOnly": true}}`: "line 3: profiles.a.attachOnly",
		"\"profiles\": {\"A\": {\"cdpUrl\": \"ws://x\"},\n\"b\": {\"cdpUrl\": null}}": "line 3: profiles.A.cdpUrl",
		"\"fileDir\": null,\n\"fileDir\": \"x\"":                                      "line 4: fileDir",
	} {
		_, err := loadWith(t, "\ufeff{\r\n\"headless\": true,\r\n"+setting+"}")
		if !errors.Is(err, output.Usage) || !strings.Contains(err.Error(), want) || !strings.Contains(output.HintOf(err), "--config browser-controller.json") {
			t.Errorf("%s gave %v, want %q", setting, err, want)
		}
		if _, err := LoadConfig(defaultConfigName); err != nil && setting != `"fileDir": "/"` {
			t.Errorf("%s in a named file gave %v", setting, err)
		}
	}
	if _, err := loadWith(t, `{"cdpPort": 9222, "serverPort": 1, "bindAddress": "[::1]", "attachOnly": false, "executablePath": "", "profiles": {"a": {"color": "red"}}}`); err != nil {
		t.Errorf("harmless settings gave %v", err)
	}
}

func TestFileFolderStaysAwayFromLogins(t *testing.T) {
	home := isolate(t)
	if err := os.Symlink(home, "link"); err != nil {
		t.Fatal(err)
	}
	for _, dir := range []string{home, filepath.Dir(home), filepath.Join(home, "sessions"), filepath.Join(home, "profiles", "a"), "link"} {
		if _, err := New(Config{FileDir: dir}); !errors.Is(err, output.Usage) {
			t.Errorf("the file folder %s gave %v", dir, err)
		}
	}
}
