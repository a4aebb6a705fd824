package httpapi

import (
	"context"

	"awr/output"
)

type createProfileRequest struct {
	profileRequest
	Name   string `json:"name" required:"true" doc:"Up to 64 of the letters a to z, digits, - and _."`
	Color  string `json:"color" doc:"A colour such as #FF4500, which is only reported back."`
	CDPURL string `json:"cdpUrl" doc:"Refused: only the server's settings name a remote browser."`
	Driver string `json:"driver" enum:"clawd openclaw" doc:"Makes no difference: there is one driver."`
}

func (s *Server) createProfile(_ context.Context, r createProfileRequest) (reply, error) {
	// The address guard cannot hold a browser that awr did not start.
	if r.CDPURL != "" {
		return nil, output.Forbidden.Errorf("a client cannot name a remote browser").WithHint("Put its cdpUrl under profiles in browser-controller.json, and start the server with --config.")
	}
	b, err := s.Service.CreateProfile(r.Name, r.Color)
	if err != nil {
		return nil, err
	}
	port, address := cdpOf(b.Options)
	return reply{"ok": true, "profile": b.Name, "color": orNull(r.Color), "cdpPort": orNull(port), "cdpUrl": orNull(address), "isRemote": false}, nil
}

type deleteProfileRequest struct {
	profileRequest
	Name string `json:"name" required:"true" doc:"The profile to delete."`
}

func (s *Server) deleteProfile(_ context.Context, r deleteProfileRequest) (reply, error) {
	name, hadData, err := s.Service.DeleteProfile(r.Name)
	return reply{"ok": true, "profile": name, "deleted": hadData}, err
}

func (s *Server) resetProfile(_ context.Context, r profileRequest) (reply, error) {
	b, err := s.Service.Peek(r.Profile)
	if err != nil {
		return nil, err
	}
	hadData, err := s.Service.ResetProfile(b)
	return reply{"ok": true, "profile": b.Name, "moved": hadData, "from": b.Options.UserDataDir}, err
}
