package service

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"awr/browser"
	"awr/internal/base/guard"
	"awr/internal/base/schema"
	"awr/output"
	"awr/research"
)

const (
	defaultConfigName  = "browser-controller.json"
	defaultServerPort  = 27182
	usualCDPPort       = 9222
	defaultBindAddress = "127.0.0.1"
	defaultMaxProfiles = 8
	highestPort        = 65535
)

// Config holds the settings. Its JSON form is that of browser-controller.json.
type Config struct {
	ServerPort  int    `json:"serverPort"`
	BindAddress string `json:"bindAddress"`
	// CDPPort goes to the first profile to start that has none of its own. Zero opens none,
	// and means 9222 to AttachOnly.
	CDPPort        int    `json:"cdpPort"`
	Headless       bool   `json:"headless"`
	ExecutablePath string `json:"executablePath"`
	// AttachOnly uses the browsers that listen on the CDP ports, and starts none.
	AttachOnly bool `json:"attachOnly"`
	NoEvaluate bool `json:"noEvaluate"`
	// FileDir holds uploads, downloads, screenshots and PDFs. The default is AWR_HOME/files.
	FileDir        string             `json:"fileDir"`
	DefaultProfile string             `json:"defaultProfile"`
	Profiles       map[string]Profile `json:"profiles"`
	// MaxProfiles is how many may run at once.
	MaxProfiles int `json:"maxProfiles"`

	// Token, unless it is empty, must come with every request as a bearer token.
	Token string `json:"-"`
	// TokenFoundAt is the file and line of a token that awr found unasked, or else empty.
	TokenFoundAt string `json:"-"`
	// ProfileDir holds a data folder for each profile. The default is AWR_HOME/profiles.
	ProfileDir string `json:"-"`
	// AllowPrivate is as in [browser.Options].
	AllowPrivate bool `json:"-"`
	// CDPURL, as in [browser.Options], is the browser for all that names no profile and no login.
	CDPURL string `json:"-"`
	// NoCDP keeps every profile from opening a CDP port.
	NoCDP bool `json:"-"`
	// Private says that only this user can reach the server, so any Host is accepted.
	Private bool `json:"-"`
	// Research sets up every run of the researcher.
	Research research.Options `json:"-"`
	// Clock measures idle times and polls. Nil means the system's.
	Clock Clock `json:"-"`
	// Progress receives word of downloads of tools. Nil discards it.
	Progress io.Writer `json:"-"`
}

// Profile holds the settings of one browser.
type Profile struct {
	CDPPort int `json:"cdpPort"`
	// CDPURL is the address of a running browser to use.
	CDPURL     string `json:"cdpUrl"`
	AttachOnly bool   `json:"attachOnly"`
	// Color is only reported back.
	Color string `json:"color"`
}

// LoadConfig reads a config file, and lays the environment over it. An empty path means
// browser-controller.json, which may be missing and is not trusted.
func LoadConfig(path string) (Config, error) {
	config := Config{ServerPort: defaultServerPort, Token: os.Getenv("AWR_TOKEN")}
	name := cmp.Or(path, defaultConfigName)
	switch err := config.readFile(name, path != ""); {
	case errors.Is(err, fs.ErrNotExist) && path != "":
		return Config{}, output.NotFound.Errorf("%s: no such file", path).WithHint("Leave %s out to use the defaults.", output.Setting("config"))
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return Config{}, fmt.Errorf("%s: %w", name, err)
	}
	if err := config.readEnvironment(); err != nil {
		return Config{}, err
	}
	return config.settled()
}

func (c *Config) readFile(path string, named bool) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var content bytes.Buffer
	object, err := schema.ReadObject(io.TeeReader(file, &content))
	if err != nil {
		return err
	}
	if err := schema.Assign(reflect.ValueOf(c).Elem(), object, ""); err != nil {
		return err
	}
	if !named {
		if err := c.checkFound(content.Bytes()); err != nil {
			return err
		}
	}
	if c.FileDir != "" && !filepath.IsAbs(c.FileDir) {
		c.FileDir = filepath.Join(filepath.Dir(path), c.FileDir)
	}
	return nil
}

func (c *Config) readEnvironment() error {
	for name, setting := range map[string]any{
		"BROWSER_SERVER_PORT":     &c.ServerPort,
		"BROWSER_BIND_ADDRESS":    &c.BindAddress,
		"BROWSER_CDP_PORT":        &c.CDPPort,
		"BROWSER_HEADLESS":        &c.Headless,
		"BROWSER_EXECUTABLE_PATH": &c.ExecutablePath,
	} {
		if value := os.Getenv(name); value != "" {
			if err := schema.Assign(reflect.ValueOf(setting).Elem(), value, name); err != nil {
				return err
			}
		}
	}
	return nil
}

// settled fills in the defaults and checks the settings.
func (c Config) settled() (_ Config, err error) {
	c.BindAddress = cmp.Or(strings.Trim(c.BindAddress, "[]"), defaultBindAddress)
	c.MaxProfiles = cmp.Or(c.MaxProfiles, defaultMaxProfiles)
	if c.MaxProfiles < 0 {
		return c, output.Usage.Errorf("maxProfiles must be 1 or more")
	}
	if c.DefaultProfile, err = profileName(cmp.Or(c.DefaultProfile, "default")); err != nil {
		return c, err
	}
	return c, cmp.Or(checkPort("the server's port", c.ServerPort), checkPort("the CDP port", c.CDPPort), c.settleProfiles(), c.settleFolders())
}

func checkPort(name string, port int) error {
	if port < 0 || port > highestPort {
		return output.Usage.Errorf("%s is %d, but ports go from 0 to %d", name, port, highestPort)
	}
	return nil
}

func (c *Config) settleProfiles() error {
	profiles, owners := map[string]Profile{}, map[int]string{}
	for _, written := range slices.Sorted(maps.Keys(c.Profiles)) {
		profile := c.Profiles[written]
		name, err := profileName(written)
		if err = cmp.Or(err, checkPort("the CDP port of profile "+name, profile.CDPPort)); err != nil {
			return err
		}
		if _, twice := profiles[name]; twice {
			return output.Usage.Errorf("profile %s is listed twice", name).WithHint("Letter case does not tell profiles apart.")
		}
		if owner, taken := owners[profile.CDPPort]; taken && profile.CDPPort != 0 {
			return output.Usage.Errorf("profiles %s and %s both have the CDP port %d", owner, name, profile.CDPPort).WithHint("Give each its own.")
		}
		profiles[name], owners[profile.CDPPort] = profile, name
	}
	c.Profiles = profiles
	return nil
}

func (c *Config) settleFolders() error {
	home, err := output.Home()
	if err != nil {
		return err
	}
	c.ProfileDir = cmp.Or(c.ProfileDir, filepath.Join(home, "profiles"))
	if c.FileDir, err = filepath.Abs(cmp.Or(c.FileDir, filepath.Join(home, "files"))); err != nil {
		return err
	}
	for _, private := range []string{filepath.Join(home, "sessions"), filepath.Join(home, "profiles"), c.ProfileDir} {
		if guard.Folder(c.FileDir).Holds(private) || guard.Folder(private).Holds(c.FileDir) {
			return output.Usage.Errorf("the file folder %s overlaps %s, from which a client could upload your logins", c.FileDir, private).
				WithHint("Give %s or fileDir a folder of its own.", output.Setting("file-dir"))
		}
	}
	return nil
}

// BrowserOptions returns the settings that hold for every browser.
func (c Config) BrowserOptions() browser.Options {
	return browser.Options{Headless: c.Headless, ExecutablePath: c.ExecutablePath, FileDir: c.FileDir, NoEvaluate: c.NoEvaluate, AllowPrivate: c.AllowPrivate, Progress: c.Progress}
}

// IsLoopback reports whether only this machine can reach a host or a bind address.
func IsLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(strings.Trim(host, "[]")).IsLoopback()
}
