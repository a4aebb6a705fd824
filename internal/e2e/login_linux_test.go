package e2e

import (
	"bufio"
	"io"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"awr/internal/base/logins/loginstest"
	"awr/internal/base/secret/keyringtest"
)

// loginShell runs awr with a keyring, a home and a site of its own, and no display.
type loginShell struct {
	*testing.T
	site *loginstest.Site
	home string
	env  []string
}

func newLoginShell(t *testing.T) *loginShell {
	t.Parallel()
	s := &loginShell{T: t, site: loginstest.Start(t), home: t.TempDir()}
	cache, _ := os.UserCacheDir()
	s.env = append(os.Environ(), "HOME="+s.home, "AWR_HOME="+filepath.Join(s.home, "awr"), "XDG_CACHE_HOME="+cache, "DISPLAY=", "WAYLAND_DISPLAY=", "AWR_TAB_IDLE=30s")
	s.env = append(s.env, keyringtest.Start(t)...)
	t.Cleanup(func() {
		_ = filepath.WalkDir(s.home, func(path string, _ fs.DirEntry, _ error) error {
			content, _ := os.ReadFile(path)
			s.refusePassword(path, string(content))
			return nil
		})
	})
	return s
}

func (s *loginShell) refusePassword(where, content string) {
	if strings.Contains(content, loginstest.Password) || strings.Contains(content, url.QueryEscape(loginstest.Password)) {
		s.Errorf("%s holds the password", where)
	}
}

// command takes arguments in which "@" stands for the site.
func (s *loginShell) command(line string) *exec.Cmd {
	command := exec.Command("awr", strings.Fields(strings.ReplaceAll(line, " @", " "+s.site.URL))...)
	command.Env, command.Dir = s.env, s.home
	return command
}

func (s *loginShell) pipe(stdin, line string, code int, want string) {
	s.Helper()
	command := s.command(line)
	command.Stdin = strings.NewReader(stdin)
	printed, _ := command.CombinedOutput()
	if s.refusePassword(line, string(printed)); command.ProcessState.ExitCode() != code || !strings.Contains(string(printed), want) {
		s.Errorf("awr %s: want exit %d and %q, got %d:\n%s", line, code, want, command.ProcessState.ExitCode(), printed)
	}
}

func (s *loginShell) run(line string, code int, want string) {
	s.Helper()
	s.pipe("", line, code, want)
}

func (s *loginShell) store(password string) {
	s.Helper()
	s.pipe("\ufeff"+loginstest.Account+"\r\n"+password+"\r\n", "login --store club @/login", 0, s.site.URL)
}

func TestLoginFromTheKeyringServesConvert(t *testing.T) {
	s := newLoginShell(t)
	s.run("convert @/members --session club", 1, "no login is saved for club")
	s.store(loginstest.Password)
	s.run("login club @/signin --auto --json", 0, `"saved":true`)
	s.run("login --list", 0, "club  cookies: 1")
	var parallel sync.WaitGroup
	for _, mode := range []string{"never", "auto", "always"} {
		parallel.Go(func() { s.run("convert @/members --session club --out - --render "+mode, 0, "under the mat") })
	}
	parallel.Wait()
	for path, want := range map[string]string{"/login": "Sign in", "/logout": "ferry", "/public": "ferry", "/settings": "Change password", "/rotate": "under the mat"} {
		s.run("convert @"+path+" --session club --out -", 0, want)
	}
	s.run("convert @/rotate --session club --out - --stealth", 0, "under the mat")
	s.run("convert @/members @/api --session club --out batch", 0, "")

	s.site.Expire()
	for _, request := range []string{"/members", "/two-step", "/inline", "/api", "/members --render always"} {
		s.run("convert @"+request+" --session club --json", 1, `"code":"login_expired"`)
	}
	s.run("login --forget club", 0, "Forgot")
	s.run("login --list --json", 0, `{"logins":[]}`)
}

func TestLoginKeepsStorageForConvertAndTab(t *testing.T) {
	s := newLoginShell(t)
	t.Cleanup(func() { s.run("tab stop", 0, "") })
	s.store(loginstest.Password)
	s.run("login club @/app --auto", 0, "Saved the login")
	s.run("convert @/app --session club --out -", 0, "kept-token kept-tab")
	s.run("tab open @/app --session club", 0, "")
	s.run("tab read --session club", 0, "kept-token kept-tab")
	s.run("tab open @/members --session club", 1, "has expired")
	s.run("login club @/login --auto", 0, "Saved the login")
	s.run("tab stop --session club", 0, "")
	s.run("tab open @/members --session club", 0, "")
	s.run("login --forget club", 0, "")
	s.run("tab read --session club", 1, "no login is saved")
	s.run("tab open @/members --session club", 1, "no login is saved")
	s.run("tab stop --session club", 0, "")
	s.run("login --list --json", 0, `{"logins":[]}`)
	if kept, _ := filepath.Glob(filepath.Join(s.home, "awr", "profiles", ".tab", "*")); len(kept) > 0 {
		t.Errorf("a session left %v", kept)
	}
}

func TestLoginSaysWhyItFails(t *testing.T) {
	s := newLoginShell(t)
	s.run("login club @/login --auto", 1, "no credentials for club")
	s.run("login Club @/login", 2, "not a service name")
	s.run("login --list --auto", 2, "choose one")
	s.run("login --store club @/login", 2, "is empty")
	s.run("tab list --session club --profile work", 2, "")
	s.store("not the one")
	s.run("login club @/login --auto", 1, "Incorrect email or password")
	s.pipe(loginstest.Password, "login --store club @/login --account "+loginstest.Account, 0, "")
	s.run("login club @/login?then=code --auto", 1, "second factor")
	s.run("login club @/news --auto", 1, "no sign-in form")
	s.run("login --bind kurosuke.club "+loginstest.Account+" @/x --json", 0, `"origin":"`+s.site.URL+`"`)
	s.run("login --list --json", 0, `{"logins":[]}`)
}

func TestLoginEndsOnInterrupt(t *testing.T) {
	s := newLoginShell(t)
	s.store(loginstest.Password)
	interrupt := func(line string, code int, want string) {
		t.Helper()
		command := s.command(line)
		printed, err := command.StderrPipe()
		if command.Stdout = command.Stderr; err != nil || command.Start() != nil {
			t.Fatal("awr did not start", err)
		}
		lines := bufio.NewReader(printed)
		for line := ""; err == nil && !strings.HasPrefix(line, "http://127.0.0.1:"); {
			line, err = lines.ReadString('\n')
		}
		_ = command.Process.Signal(os.Interrupt)
		rest, _ := io.ReadAll(lines)
		if _ = command.Wait(); command.ProcessState.ExitCode() != code || !strings.Contains(string(rest), want) {
			t.Errorf("awr %s: exit %d:\n%s", line, command.ProcessState.ExitCode(), rest)
		}
	}
	interrupt("login club @/login", 130, "")
	s.run("login --list --json", 0, `{"logins":[]}`)
	s.run("login club @/login --auto", 0, "")
	interrupt("login club @/rotate", 0, "Saved the login")
	s.run("convert @/members --session club --out -", 0, "under the mat")
}
