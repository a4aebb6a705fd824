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
	b, err := s.Service.Peek(request.Profile)
	if err != nil {
		return nil, err
	}
	name, status := b.Name, b.Status()
	port, address := cdpOf(b.Options)
	var detectError string
	detected := cmp.Or(status.ExecutablePath, s.config.ExecutablePath)
	if detected == "" && b.Options.CDPURL == "" {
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
		"userDataDir": orNull(b.Options.UserDataDir), "color": orNull(s.Service.ProfileColor(name)),
		"headless": status.Headless, "noSandbox": !status.Sandboxed, "attachOnly": b.Options.CDPURL != "",
		"fileDir": s.config.FileDir, "evaluateEnabled": !s.config.NoEvaluate,
	}, nil
}

// cdpOf returns where a profile speaks CDP. Of a remote address it gives only the origin, since
// services put their keys in the rest.
func cdpOf(options browser.Options) (port int, address string) {
	if options.CDPPort != 0 {
		return options.CDPPort, "http://127.0.0.1:" + strconv.Itoa(options.CDPPort)
	}
	remote, err := url.Parse(options.CDPURL)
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
	b, err := s.Service.Profile(request.Profile)
	if err != nil {
		return nil, err
	}
	return reply{"ok": true, "profile": b.Name}, b.Start(ctx)
}

func (s *Server) stopBrowser(_ context.Context, request profileRequest) (reply, error) {
	b, err := s.Service.Peek(request.Profile)
	if err != nil {
		return nil, err
	}
	return reply{"ok": true, "stopped": s.Service.Stop(b), "profile": b.Name}, nil
}

func (s *Server) listProfiles(context.Context, profileRequest) (reply, error) {
	names, err := s.Service.ProfileNames()
	if err != nil {
		return nil, err
	}
	var profiles []reply
	for _, name := range names {
		b, err := s.Service.Peek(name)
		if err != nil {
			return nil, err
		}
		status := b.Status()
		port, address := cdpOf(b.Options)
		profiles = append(profiles, reply{
			"name": name, "cdpPort": orNull(port), "cdpUrl": orNull(address), "color": orNull(s.Service.ProfileColor(name)),
			"running": status.Running, "tabCount": status.Tabs,
			"isDefault": name == s.config.DefaultProfile, "isRemote": s.config.Profiles[name].CDPURL != "",
		})
	}
	return reply{"profiles": profiles}, nil
}
