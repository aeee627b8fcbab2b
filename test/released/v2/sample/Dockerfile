COPY project /srv/prices
