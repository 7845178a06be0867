<?xml version='1.0' encoding='ISO-8859-1'?>
<s:Envelope xmlns:s='urn:example:soap'><s:Body>
<n:note xmlns:n='urn:example:note' version='1'>
	<n:id>7</n:id>
	<n:day>00000000</n:day>
	<n:head>
		<n:name>Müller &quot;&#38;&quot; Söhne &#8364; > &apos;</n:name>
		<n:city />
	</n:head>
</n:note>
</s:Body></s:Envelope>