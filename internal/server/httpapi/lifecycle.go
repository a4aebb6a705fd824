package httpapi

import (
	"cmp"
	"context"
	"net/url"
	"strconv"
	"strings"

	"awr/browser"
)

type profileRequest struct {
	Profile string `json:"profile" doc:"The browser profile, which is created on first use. Leave it out for the default one."`
}

func (s *Server) status(_ context.Context, request profileRequest) (reply, error) {
	name, err := s.nameOf(request.Profile)
	if err != nil {
		return nil, err
	}
	p := s.peek(name)
	status := p.browser.Status()
	port, address := p.cdp()
	var detectError string
	detected := cmp.Or(status.ExecutablePath, s.config.ExecutablePath)
	if detected == "" && p.options.CDPURL == "" {
		setup, err := browser.FindSetup()
		if detected = setup.Browser; err != nil {
			detectError = err.Error()
		}
	}
	return reply{
		"enabled": true, "profile": name, "running": status.Running, "pid": orNull(status.PID),
		"cdpReady": status.Running, "cdpHttp": status.Running && address != "", "cdpPort": orNull(port), "cdpUrl": orNull(address),
		"chosenBrowser": orNull(brandOf(status.ExecutablePath)), "detectedBrowser": orNull(brandOf(detected)),
		"detectedExecutablePath": orNull(detected), "detectError": orNull(detectError), "executablePath": orNull(s.config.ExecutablePath),
		"userDataDir": orNull(p.options.UserDataDir), "color": orNull(s.config.Profiles[name].Color),
		"headless": status.Headless, "noSandbox": !status.Sandboxed, "attachOnly": p.options.CDPURL != "",
		"fileDir": s.config.FileDir, "evaluateEnabled": !s.config.NoEvaluate,
	}, nil
}

// cdp returns where a profile speaks CDP. Of a remote address it gives only the origin, since
// services put their keys in the rest.
func (p profile) cdp() (port int, address string) {
	if p.options.CDPPort != 0 {
		return p.options.CDPPort, "http://" + loopback(p.options.CDPPort)
	}
	remote, err := url.Parse(p.options.CDPURL)
	if err != nil || remote.Host == "" {
		return 0, ""
	}
	port, _ = strconv.Atoi(remote.Port())
	return port, remote.Scheme + "://" + remote.Host
}

func brandOf(executable string) string {
	for _, brand := range []string{"edge", "chromium", "chrome"} {
		if strings.Contains(strings.ToLower(executable), brand) {
			return brand
		}
	}
	if executable == "" {
		return ""
	}
	return "custom"
}

func orNull[T comparable](value T) any {
	if value == *new(T) {
		return nil
	}
	return value
}

func (s *Server) startBrowser(ctx context.Context, request profileRequest) (reply, error) {
	name, err := s.nameOf(request.Profile)
	if err != nil {
		return nil, err
	}
	b, err := s.Browser(name)
	if err != nil {
		return nil, err
	}
	return reply{"ok": true, "profile": name}, b.Start(ctx)
}

func (s *Server) stopBrowser(_ context.Context, request profileRequest) (reply, error) {
	name, err := s.nameOf(request.Profile)
	if err != nil {
		return nil, err
	}
	return reply{"ok": true, "stopped": s.stop(name), "profile": name}, nil
}

func (s *Server) listProfiles(context.Context, profileRequest) (reply, error) {
	names, err := s.profileNames()
	if err != nil {
		return nil, err
	}
	var profiles []reply
	for _, name := range names {
		p := s.peek(name)
		status := p.browser.Status()
		port, address := p.cdp()
		profiles = append(profiles, reply{
			"name": name, "cdpPort": orNull(port), "cdpUrl": orNull(address), "color": orNull(s.config.Profiles[name].Color),
			"running": status.Running, "tabCount": status.Tabs,
			"isDefault": name == s.config.DefaultProfile, "isRemote": s.config.Profiles[name].CDPURL != "",
		})
	}
	return reply{"profiles": profiles}, nil
}
