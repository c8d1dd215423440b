// chromium.mjs - one tab of headless Chromium, driven over its DevTools pipe.
// Nothing here waits for a time: an input call returns once the page has handled the event.

import { spawn, spawnSync } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { pathToFileURL } from 'node:url';

const FLAGS = [
    '--headless',
    '--remote-debugging-pipe',
    '--disable-gpu',
    '--disable-dev-shm-usage',
    '--disable-quic',
    '--no-first-run',
    '--disable-background-networking',
    '--disable-sync',
    '--disable-component-update',
    '--disable-extensions',
    '--disable-crash-reporter',
    '--disable-hang-monitor',
    '--hide-scrollbars',
    '--host-resolver-rules=MAP * ~NOTFOUND',
    '--allow-pre-commit-input', // or input that comes before a page's first frame is dropped
    ...(process.getuid() === 0 ? ['--no-sandbox'] : []), // as root it will not start otherwise
];

function findBrowser() {
    const names = process.env.CHROMIUM
        ? [process.env.CHROMIUM]
        : ['chromium', 'chromium-browser', 'google-chrome'];
    const found = names.find(name => !spawnSync(name, ['--version']).error);
    if (!found) throw new Error(`none of ${names.join(', ')} runs; install it, or set CHROMIUM`);
    return found;
}

export class Tab {
    #events = new EventEmitter();
    #calls = new Map();
    #serial = 0;
    #child;
    #ended;
    #session;
    #url;

    // What the page should never do: write to the console, throw, or ask for another file.
    faults = [];

    // Chromium keeps all its files in `directory`.
    async start(directory) {
        this.#child = spawn(findBrowser(), [...FLAGS, `--user-data-dir=${directory}/chromium`], {
            stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
            env: { ...process.env, XDG_CONFIG_HOME: directory, XDG_CACHE_HOME: directory },
        });
        this.#listen();
        const { targetId } = await this.send('Target.createTarget', { url: 'about:blank' });
        const attached = await this.send('Target.attachToTarget', { targetId, flatten: true });
        this.#session = attached.sessionId;
        this.#watch();
        for (const domain of ['Page', 'Runtime', 'Log', 'Network'])
            await this.send(`${domain}.enable`);
        await this.send('Emulation.setFocusEmulationEnabled', { enabled: true });
        await this.send('Emulation.setDeviceMetricsOverride', {
            width: 1280,
            height: 1000,
            deviceScaleFactor: 1,
            mobile: false,
        });
    }

    // Chromium leaves when its pipe closes.
    async stop() {
        this.#child?.stdio[3].end();
        await this.#ended;
    }

    #listen() {
        const [, , stderr, commands, replies] = this.#child.stdio;
        let [log, unread] = ['', ''];
        stderr.on('data', text => (log += text));
        commands.on('error', error => (log += error));
        replies.on('error', error => (log += error));
        replies.setEncoding('utf8').on('data', text => {
            const messages = (unread + text).split('\0');
            unread = messages.pop();
            messages.forEach(message => this.#receive(JSON.parse(message)));
        });
        this.#ended = once(this.#child, 'close').then(() => {
            this.#calls.forEach(({ reject }) => reject(new Error(`Chromium has ended: ${log}`)));
            this.#calls = null;
        });
    }

    #receive({ id, result, error, method, params }) {
        if (method) return this.#events.emit(method, params);
        const { resolve, reject } = this.#calls.get(id);
        this.#calls.delete(id);
        return error ? reject(new Error(error.message)) : resolve(result);
    }

    #watch() {
        const note = (event, describe) =>
            this.#events.on(event, params => {
                const fault = describe(params);
                if (fault) this.faults.push(fault);
            });
        note(
            'Runtime.exceptionThrown',
            ({ exceptionDetails: { exception } }) => exception.description,
        );
        note('Runtime.consoleAPICalled', ({ type }) => `console.${type}`);
        note(
            'Log.entryAdded',
            ({ entry }) => ['warning', 'error'].includes(entry.level) && entry.text,
        );
        note(
            'Network.requestWillBeSent',
            ({ request: { url } }) =>
                url !== this.#url && !url.startsWith('data:') && `request for ${url}`,
        );
    }

    send(method, params = {}) {
        if (!this.#calls) throw new Error('Chromium has ended');
        const id = ++this.#serial;
        this.#child.stdio[3].write(
            `${JSON.stringify({ id, method, params, sessionId: this.#session })}\0`,
        );
        return new Promise((resolve, reject) => this.#calls.set(id, { resolve, reject }));
    }

    // Runs a function in the page, and gives its result.
    async run(code, ...values) {
        const { result, exceptionDetails } = await this.send('Runtime.evaluate', {
            expression: `(${code})(...${JSON.stringify(values)})`,
            awaitPromise: true,
            returnByValue: true,
        });
        if (exceptionDetails)
            throw new Error(`${exceptionDetails.exception.description}: ${values}`);
        return result.value;
    }

    // Returns when the page is no longer busy, or has failed.
    async open(path) {
        this.#url = pathToFileURL(path).href;
        await this.pointAway();
        await this.send('Page.navigate', { url: this.#url });
        while (!this.faults.length && !(await this.#isReady()))
            await new Promise(resolve => setTimeout(resolve, 20));
    }

    // While one document replaces another, there is none to ask.
    #isReady() {
        const ready = url =>
            location.href === url &&
            document.readyState === 'complete' &&
            !document.body.hasAttribute('aria-busy');
        return this.run(ready, this.#url).catch(error => {
            if (!this.#calls) throw error;
        });
    }

    // The text of each visible element that matches.
    texts(selector) {
        return this.run(
            query =>
                [...document.querySelectorAll(query)]
                    .filter(node => node.getClientRects().length)
                    .map(node => node.textContent),
            selector,
        );
    }

    property(selector, name) {
        return this.run((query, key) => document.querySelector(query)[key], selector, name);
    }

    // The point at a fraction of the element's width, once it is scrolled into view and drawn.
    locate(selector, fraction = 0.5) {
        return this.run(
            async (query, across) => {
                const node = document.querySelector(query);
                node.scrollIntoView({ block: 'center', inline: 'nearest' });
                await new Promise(resolve =>
                    requestAnimationFrame(() => requestAnimationFrame(resolve)),
                );
                const { left, top, width, height } = node.getBoundingClientRect();
                if (!width) throw new Error('not visible');
                return { x: left + width * across, y: top + height / 2 };
            },
            selector,
            fraction,
        );
    }

    #mouse(type, place, button = 'none') {
        return this.send('Input.dispatchMouseEvent', { type, ...place, button, clickCount: 1 });
    }

    async point(selector, fraction) {
        const place = await this.locate(selector, fraction);
        await this.#mouse('mouseMoved', place);
        return place;
    }

    pointAway() {
        return this.#mouse('mouseMoved', { x: 1, y: 1 });
    }

    async click(selector, button = 'left') {
        const place = await this.point(selector);
        await this.#mouse('mousePressed', place, button);
        await this.#mouse('mouseReleased', place, button);
    }

    async drag(selector, from, to) {
        await this.#mouse('mousePressed', await this.point(selector, from), 'left');
        const end = await this.locate(selector, to);
        await this.#mouse('mouseMoved', end, 'left');
        await this.#mouse('mouseReleased', end, 'left');
    }

    // Replaces what the field holds, and leaves it.
    async type(selector, text) {
        await this.run(query => {
            document.querySelector(query).focus();
            document.activeElement.select();
        }, selector);
        await this.send('Input.insertText', { text: String(text) });
        await this.run(() => document.activeElement.blur());
    }

    // A menu opens outside the page, beyond the reach of its mouse.
    choose(selector, label) {
        return this.run(
            (query, text) => {
                const menu = document.querySelector(query);
                menu.value = [...menu.options].find(option => option.text === text).value;
                menu.dispatchEvent(new Event('change'));
            },
            selector,
            label,
        );
    }
}
