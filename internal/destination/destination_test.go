package destination_test

import (
	"regexp"
	"strings"
	"testing"

	"example.com/idocdb/internal/destination"
)

func name(t *testing.T, text string) string {
	t.Helper()
	name, _ := destination.Name(text)
	if again, _ := destination.Name(name); again != name {
		t.Errorf("%s is %s and then %s", text, name, again)
	}
	return name
}

func TestPlainStepsAreShown(t *testing.T) {
	for path := range strings.FieldsSeq(`/ /sap/bc/idoc_xml /sap/bc/srt/idoc /api/v1/orders/ /api/v2.1/in.php /api/1.0/100 /XISOAPAdapter/MessageServlet
		/sap/opu/odata/sap/API_SALES_ORDER_SRV /cxf/sales-orders /PurchaseOrderRequest_In_V2 /getOrders`) {
		if got := name(t, "https://h"+path); got != "https://h"+path {
			t.Errorf("%s is %s", path, got)
		}
	}
}

func TestOtherStepsAreMasked(t *testing.T) {
	masked := regexp.MustCompile(`^https://h/hooks/xxxxx-[0-9a-f]{16}/in$`)
	for step := range strings.FieldsSeq(`k9Xq2ZtP kXqzTp aBcDeF xkqzvbnm XKQZVBNM hunter2 ORDERS05 9f86d0 48213 12-34 key-1234 a%2Fb %FF in;id=a bot12:ab
		abacadaeafagahai getSaleItemListPageData 7d444840-9dc0-11d1-b245-5ffdce74fad2`) {
		if got := name(t, "https://h/hooks/"+step+"/in"); !masked.MatchString(got) {
			t.Errorf("%s is %s", step, got)
		}
	}
}

func TestOnlyURLsAreMasked(t *testing.T) {
	for _, text := range []string{"/out/k9Xq2ZtP", "amqp://h/k9Xq2ZtP", "queue %"} {
		if got := name(t, text); got != text {
			t.Errorf("%s is %s", text, got)
		}
	}
}
