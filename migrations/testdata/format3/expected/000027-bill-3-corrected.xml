<Bill><No>3</No><Day>2026-03-04</Day><Seller><Id>WEST</Id></Seller><Line><Amount>8.00</Amount></Line></Bill>
