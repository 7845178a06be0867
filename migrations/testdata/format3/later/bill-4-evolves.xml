<Bill><No>4</No><Day>2026-03-05</Day><Seller><Id>WEST</Id></Seller><Cents>000100</Cents><Cents>000200</Cents><Size>10.50</Size><Line><Amount>1.00</Amount></Line></Bill>
