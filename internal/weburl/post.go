package weburl

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
)

// PostJSON sends a body to an address that may be a secret. It follows no redirect, and keeps the address out of its errors.
func PostJSON(ctx context.Context, address string, header http.Header, body []byte) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return errors.New("the address cannot be read")
	}
	maps.Copy(request.Header, header)
	request.Header.Set("Content-Type", "application/json")
	if user := request.URL.User; user != nil {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the receiver answered %d", response.StatusCode)
	}
	return nil
}
