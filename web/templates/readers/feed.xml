<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>{{ public.to("u/" ~ owner.username) }}#home</id>
<title>{{ site.title }}: {{ owner.username }}'s home</title>
<link href="{{ public.to('home') }}"/>
<updated>{{ clock()|int|iso }}</updated>
<author><name>{{ site.title }}</name></author>
{% for item in items %}
<entry>
{% if item is post %}
<id>{{ public.to("timeline") }}#post-{{ item.id }}</id>
<title>{{ item.username }}: {{ item.body.split()|join(" ")|truncate(80) }}</title>
<link href="{{ public.to('u/' ~ item.username) }}#post-{{ item.id }}"/>
<author><name>{{ item.username }}</name></author>
<published>{{ item.time|iso }}</published>
<updated>{{ item.time|iso }}</updated>
<content type="html">{% filter forceescape %}
<p>{% for line in item.body.splitlines() %}{{ line }}<br>{% endfor %}</p>
{% if item.job %}<p>About <a href="{{ public.job(item.about) }}">{{ item.job|headline }}</a></p>{% endif %}
{% endfilter %}</content>
{% else %}
<id>{{ public.job(item.ref) }}</id>
<title>{{ item|headline }}</title>
<link href="{{ item.url|web_url }}"/>
<published>{{ item.created_at|iso }}</published>
<updated>{{ item.created_at|iso }}</updated>
<content type="html">{{ item|feed_content }}</content>
{% endif %}
</entry>
{% endfor %}
</feed>
